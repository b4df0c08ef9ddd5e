from shop.accounts.personal_data import PersonalData, Traces

from .models import Parcel


class Parcels(PersonalData):
    """A carrier's page shows the address. The download has the tracking number with its order."""

    def erase(self, traces: Traces) -> None:
        Parcel.objects.filter(order__customer=self.user).delete()
