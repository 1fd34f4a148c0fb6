"""Between the engine's values and the API's messages. Numbers are converted here and only here."""
