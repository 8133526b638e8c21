from allauth.account import views as account
from allauth.socialaccount import views as social
from django.urls import include, path, re_path

from api.views.metrics import metrics
from designer import pages
from designer.accounts import invitations
from designer.accounts.setup import first_administrator

_PAGES = "designs|deployments|targets|settings|reviews|compare|audit"
urlpatterns = [
    path("healthz", pages.health),
    path("metrics", metrics),
    path("api/v1/", include("api.urls")),
    path("setup/<str:secret>/", first_administrator),
    path("accounts/login/", account.login, name="account_login"),
    path("accounts/logout/", account.logout, name="account_logout"),
    path("accounts/inactive/", account.account_inactive, name="account_inactive"),
    path("accounts/password/", account.password_change, name="account_change_password"),
    path("accounts/sso/cancelled/", social.login_cancelled, name="socialaccount_login_cancelled"),
    path("accounts/", include("allauth.socialaccount.providers.openid_connect.urls")),
    path("invitations/<str:secret>/", invitations.accept),
    re_path(rf"^(?:(?:{_PAGES})(?:/.*)?)?$", pages.shell),
]
