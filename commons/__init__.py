"""What more than one of the other packages needs. It imports none of them."""

__version__ = "0.2.0"  # the product's
