"""All that `import poolhouse` needs. Nothing here imports Django or an app."""
