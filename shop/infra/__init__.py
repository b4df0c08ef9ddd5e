"""What any site on many processes needs. It knows nothing about selling."""
