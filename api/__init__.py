"""The REST API: serializers, views and permissions only."""
