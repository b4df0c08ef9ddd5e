"""After payment: files for the warehouse and from it, webhooks, and the staff API's keys."""
