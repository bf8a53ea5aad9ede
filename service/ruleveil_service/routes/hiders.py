"""The catalogue of hiders."""

from fastapi import APIRouter

from ruleveil.catalogue import catalogue
from ruleveil.catalogue.hider import HiderInfo
from ruleveil_service.http.auth import Anyone
from ruleveil_service.http.pagination import Page

router = APIRouter(prefix="/v1/hiders", tags=["hiders"])


@router.get("")
def list_hiders(_: Anyone) -> Page[HiderInfo]:
    """Every value that a job's `hider` may take, with the options of each. They come in one page."""
    hiders = catalogue()
    return Page(data=hiders, next_cursor=None, total=len(hiders))
