"""`./dev lab`: short demonstrations of why the shop is built as it is. Some of this code is wrong on purpose."""
