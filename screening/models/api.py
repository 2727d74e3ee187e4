from django.conf import settings
from django.db import models
from django.utils import timezone


class ApiToken(models.Model):
    """Acts as its owner, with whatever roles they hold at the time. Only the token's hash is kept."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    can_change = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    last_used_at = models.DateTimeField(null=True)
    # Requests in the clock minute of `last_used_at`.
    recent_requests = models.PositiveIntegerField(default=0)

    @property
    def has_expired(self) -> bool:
        return self.expires_at <= timezone.now()


class Receipt(models.Model):
    """Says that a request was carried out, and holds nothing of what it was or whom it was about.

    Both hashes are keyed with the token, which is not stored, so guesses cannot be tried against them.
    """

    token = models.ForeignKey(ApiToken, models.CASCADE, related_name="receipts", db_index=False)
    key_hash = models.CharField(max_length=64)
    request_hash = models.CharField(max_length=64)
    # The number that the response is made from again: usually the id of a record, of a kind not noted here.
    result = models.BigIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["token", "key_hash"], name="one_receipt_per_key")]
