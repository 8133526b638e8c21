from allauth.account import views as account
from django.urls import include, path, re_path

from designer import pages
from designer.accounts.setup import first_administrator

urlpatterns = [
    path("healthz", pages.health),
    path("api/v1/", include("api.urls")),
    path("setup/<str:secret>/", first_administrator),
    path("accounts/login/", account.login, name="account_login"),
    path("accounts/logout/", account.logout, name="account_logout"),
    path("accounts/inactive/", account.account_inactive, name="account_inactive"),
    path("accounts/password/", account.password_change, name="account_change_password"),
    re_path(r"^(?:(?:designs|deployments|targets|settings)(?:/.*)?)?$", pages.shell),
]
