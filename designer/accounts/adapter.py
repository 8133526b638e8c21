from __future__ import annotations

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter


class ClosedSignUp(DefaultAccountAdapter):  # type: ignore[misc]
    """Administrators make the accounts."""

    def is_open_for_signup(self, request: Any) -> bool:
        return False

    def get_password_change_redirect_url(self, request: Any) -> str:
        return "/settings"


class SingleSignOn(DefaultSocialAccountAdapter):  # type: ignore[misc]
    """Whoever the provider knows gets an account, with no role. It never joins an existing one."""

    def is_open_for_signup(self, request: Any, sociallogin: Any) -> bool:
        return True

    def pre_social_login(self, request: Any, sociallogin: Any) -> None:
        # allauth would stop at a sign-up form if another account had the same address.
        sociallogin.email_addresses = []
