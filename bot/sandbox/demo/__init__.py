"""`lapgate demo`: two stories, played against the real server with no account or key."""

from bot.sandbox.demo.serving import serve_demo
from bot.sandbox.demo.show import MODELS, play_demo, show_demo

__all__ = ["MODELS", "play_demo", "serve_demo", "show_demo"]
