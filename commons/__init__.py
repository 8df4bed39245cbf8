"""File handling that more than one of the other packages needs. It imports none of them."""
