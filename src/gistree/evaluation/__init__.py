"""Scoring of segmentations, trees and summaries against gold data."""
