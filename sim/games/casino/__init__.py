"""Chemical Casino, by Dmitry Lesnoy with Olga Gulish."""
