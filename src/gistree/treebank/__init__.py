"""Silver discourse trees from rated reviews (MEGA-DT: Huber and Carenini, EMNLP 2020)."""
