from __future__ import annotations

from django.utils import timezone
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from designer.accounts.models import Token, User, fingerprint


class BearerToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        token = Token.objects.select_related("user").filter(fingerprint=fingerprint(key)).first()
        if token is None or not token.user.is_active:
            raise AuthenticationFailed("This token is unknown or revoked.")
        if token.expires <= timezone.now():
            raise AuthenticationFailed("This token has expired.")
        token.user.token = token
        return token.user, token
