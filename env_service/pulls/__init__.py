"""Pull requests as the review kind reads and shows them."""
