"""The real settings, with a throwaway home."""

import atexit
import os
import shutil
import tempfile

os.environ["HOTPLATE_REQUESTS_PER_MINUTE"] = "1000000"  # every test is the same few users
os.environ["HOTPLATE_HOME"] = tempfile.mkdtemp(prefix="hotplate-tests-")
atexit.register(shutil.rmtree, os.environ["HOTPLATE_HOME"], ignore_errors=True)

from designer.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
