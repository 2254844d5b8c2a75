"""The build step: document and overlay in, generated package out."""
