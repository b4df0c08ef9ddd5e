from shop.accounts.personal_data import PersonalData, Traces
from shop.inventory.models import StockAdjustment

from .models import JournalEntry


class StaffNotes(PersonalData):
    """Such as the reason for a replacement."""

    def erase(self, traces: Traces) -> None:
        traces.blank(JournalEntry.objects.all(), "text")
        traces.blank(StockAdjustment.objects.all(), "reason")
