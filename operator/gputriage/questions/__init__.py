"""One folder a question: what it reads, how it judges that, and how the answer is shown."""
