"""One drawing serves the page (SVG) and papers (SVG and PDF).

matplotlib is imported when the first chart is drawn, because start-up time counts.
"""
