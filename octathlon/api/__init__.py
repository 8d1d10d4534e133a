"""What `import octathlon` gives, and what the command line and the viewer play through."""
