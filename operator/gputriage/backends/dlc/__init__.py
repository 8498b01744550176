"""Alibaba Cloud PAI-DLC, and the PAI Studio quotas behind it."""
