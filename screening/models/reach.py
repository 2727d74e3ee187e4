from django.db import models
from django.utils import timezone


class Outside(models.TextChoices):
    """What is known of visits from beyond a private network."""

    SEEN = "seen"
    # On an admin's word, or because the site was in use before it asked for proof.
    ASSUMED = "assumed"


class AddressProof(models.Model):
    """Another device has opened the site at this address. Nothing about the device is kept."""

    address = models.CharField(max_length=300, unique=True)
    opened_at = models.DateTimeField(default=timezone.now)
    outside = models.CharField(max_length=10, choices=Outside, blank=True)
