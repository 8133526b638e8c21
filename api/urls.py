from django.urls import path, register_converter
from django.urls.converters import IntConverter
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from api.views import accounts, assist, designs, drafts, engine, notices, reviews, runs, versions


class Id(IntConverter):
    regex = "[0-9]{1,18}"  # what a database's integer holds


register_converter(Id, "id")
router = SimpleRouter(use_regex_path=False)
for prefix, view in (
    ("users", accounts.Users),
    ("projects", accounts.Projects),
    ("members", accounts.Members),
    ("tokens", accounts.Tokens),
    ("allowed-hosts", accounts.AllowedHosts),
    ("designs", designs.Designs),
    ("drafts", drafts.Drafts),
    ("drafts", assist.Assist),
    ("versions", versions.Versions),
    ("requests", reviews.Requests),
    ("threads", reviews.Threads),
    ("invitations", accounts.Invitations),
    ("webhooks", notices.Webhooks),
    ("notices", notices.Notices),
    ("audit", notices.Audit),
    ("targets", runs.Targets),
    ("deployments", runs.Deployments),
    ("runs", runs.Runs),
    ("", engine.Engine),
):
    router.register(prefix, view, basename=view.__name__.lower())

urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path(
        "docs/",
        SpectacularSwaggerSplitView.as_view(url_name="schema", template_name="reference.html"),
        name="docs",
    ),
    *router.urls,
]
