from django import template

from shop.entries.entering import takes_entries

register = template.Library()
register.filter(takes_entries)
