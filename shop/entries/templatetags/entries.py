from django import template

from shop.snapshots.availability import takes_entries

register = template.Library()
register.filter(takes_entries)
