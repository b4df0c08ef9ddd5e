from datetime import timedelta

from shop.infra.jobs import Run, job

from .images.sweeping import delete_unused_files
from .importing.previews import old_imports


@job(every=timedelta(minutes=1), sweep=True)
def sweep_images(run: Run) -> None:
    delete_unused_files()


@job(every=timedelta(hours=1))
def prune_imports(run: Run) -> None:
    old_imports().only("pk").delete()
