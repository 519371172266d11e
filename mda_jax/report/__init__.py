"""Results for people: tables, plots, spreadsheets and the page."""
