"""Credentials, from a Secret or from the environment."""

import os
from collections.abc import Collection, Mapping

from gputriage.backends.base import ReadSecret
from gputriage.model.findings import UnreadableError
from gputriage.model.reasons import Reason


async def read_credentials(
    read_secret: ReadSecret,
    secret_name: str,
    variables: Mapping[str, str],
    optional: Collection[str] = (),
) -> dict[str, str]:
    """Each key of `variables`, from the Secret if one is named, else from its variable."""
    if secret_name:
        secret = await read_secret(secret_name)
        if secret is None:
            raise UnreadableError(
                Reason.AUTHENTICATION_FAILED, f"the Secret {secret_name} does not exist"
            )
    else:
        secret = {key: os.environ.get(variable, "") for key, variable in variables.items()}

    # `echo value | base64` leaves a newline, and some editors a byte order mark.
    values = {key: secret.get(key, "").strip("\ufeff \t\r\n") for key in variables}
    if missing := [key for key, value in values.items() if not value and key not in optional]:
        raise UnreadableError(
            Reason.AUTHENTICATION_FAILED,
            f"the Secret {secret_name} has no value for {' and '.join(missing)}"
            if secret_name
            else f"no credentials: set secretName, or {' and '.join(variables[k] for k in missing)}",
        )
    return values
