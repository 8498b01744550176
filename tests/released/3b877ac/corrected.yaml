# Where today's answer differs from lab.yaml because that one was wrong. null: the field is gone.
