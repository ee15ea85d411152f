"""Scripted models, served in the wire formats of Anthropic, OpenAI and Google."""

from bot.sandbox.models.scripted import LoggedRequest, Script, ScriptedModels

__all__ = ["LoggedRequest", "Script", "ScriptedModels"]
