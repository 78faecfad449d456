"""What learning management systems give and take: downloads and gradebooks."""
