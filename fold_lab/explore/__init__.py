"""Explorers: drag a validation point, and watch the leak. Each starts at its worked example.

Every one returns a Stage, which displays in a notebook and can `.save("page.html")`.
`.ask()` makes it ask for a guess before it shows the leak.
"""

from .questions import Pick as Pick
from .questions import Place as Place
from .scenes.best_predictor import best_predictor as best_predictor
from .scenes.blocks import blocks as blocks
from .scenes.deals import deals as deals
from .scenes.gap_in_time import gap_in_time as gap_in_time
from .scenes.group_rate import group_rate as group_rate
from .scenes.held_out_predictions import held_out_predictions as held_out_predictions
from .scenes.imputation import imputation as imputation
from .scenes.leak_chart import leak_chart as leak_chart
from .scenes.leak_sign import leak_sign as leak_sign
from .scenes.leak_size import leak_size as leak_size
from .scenes.loop import loop as loop
from .scenes.moving_split import moving_split as moving_split
from .scenes.neighbours import neighbours as neighbours
from .scenes.nested import nested as nested
from .scenes.oversampling import oversampling as oversampling
from .scenes.pca import pca as pca
from .scenes.penalty import lasso_penalty as lasso_penalty
from .scenes.penalty import ridge_penalty as ridge_penalty
from .scenes.policies_by_year import policies_by_year as policies_by_year
from .scenes.pure_noise import pure_noise as pure_noise
from .scenes.ranking import ranking as ranking
from .scenes.reshuffles import reshuffles as reshuffles
from .scenes.ridge import ridge as ridge
from .scenes.scaling import scaling as scaling
from .scenes.who_saw_what import who_saw_what as who_saw_what
from .scenes.winner import winner as winner
from .stage import Stage as Stage
