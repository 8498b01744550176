"""Collectors: one folder a platform. They fetch and translate, and decide nothing."""
