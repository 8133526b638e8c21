"""The one-time link that creates the first administrator."""

from __future__ import annotations

import secrets

from django.contrib.auth import login
from django.contrib.auth.forms import BaseUserCreationForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from designer.accounts.models import Project, SetupLink, User, fingerprint


class NewUserForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ("username", "email")
        labels = {"email": "E-mail address, for notices (optional)"}


def new_link() -> str | None:
    """None once there is an administrator. An earlier link stops working."""
    SetupLink.objects.all().delete()
    if User.objects.filter(is_superuser=True).exists():
        return None
    secret = secrets.token_urlsafe(24)
    SetupLink.objects.create(fingerprint=fingerprint(secret))
    return f"/setup/{secret}/"


def first_administrator(request: HttpRequest, secret: str) -> HttpResponse:
    link = SetupLink.objects.filter(fingerprint=fingerprint(secret))
    form = NewUserForm(request.POST or None)
    if not link.exists() or User.objects.filter(is_superuser=True).exists():
        return render(request, "setup.html", status=410)
    if not form.is_valid():
        return render(request, "setup.html", {"form": form})
    with transaction.atomic():
        if not link.delete()[0]:
            return render(request, "setup.html", status=410)
        form.instance.is_superuser = True
        user = form.save()
        Project.objects.get_or_create(name="Main")
    login(request, user)
    return redirect("/")
