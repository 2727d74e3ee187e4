"""The token with which an Entra application signs in to Microsoft 365's mail server."""

from screening.mail.failure import Failure
from screening.mail.server import Server
from screening.models.mail_faults import Fault

AUTHORITY = "https://login.microsoftonline.com"
ANSWER_SECONDS = 15
_SCOPE = "https://outlook.office365.com/.default"
# By AADSTS number.
_FAULTS = {7000222: Fault.SECRET_EXPIRED, 7000215: Fault.SECRET_WRONG}
_REFUSALS = ("invalid_client", "unauthorized_client", "invalid_request", "invalid_grant", "invalid_scope")


def access_token(server: Server) -> str:
    import msal
    from msal.exceptions import MsalError

    try:
        application = msal.ConfidentialClientApplication(
            server.client_id,
            server.secret,
            authority=f"{AUTHORITY}/{server.tenant_id}",
            instance_discovery=False,
            timeout=ANSWER_SECONDS,
        )
        answer = application.acquire_token_for_client([_SCOPE])
    except (OSError, MsalError, RuntimeError, ValueError, KeyError) as error:
        # Only the error's cause tells an unknown directory from a proxy's page in place of JSON.
        is_unknown = "AADSTS90002" in str(error.__context__)
        raise Failure(Fault.NO_SUCH_APP if is_unknown else Fault.MICROSOFT_DOWN) from None
    if token := answer.get("access_token"):
        return token
    if answer.get("error") not in _REFUSALS:
        raise Failure(Fault.MICROSOFT_DOWN)
    [number, *_] = answer.get("error_codes") or [0]
    raise Failure(_FAULTS.get(number, Fault.NO_SUCH_APP), f"AADSTS{number}" if number else "")
