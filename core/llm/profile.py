"""What differs between a capable model and a small one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Profile:
    is_small: bool  # a small model gets narrow steps, each with a prompt of its own
    prompt_budget: int  # tokens
    history_budget: int  # tokens
    result_characters: int
    live_factor: int  # a small model does better with facts than with more field names


FULL = Profile(is_small=False, prompt_budget=1250, history_budget=6000, result_characters=20_000, live_factor=1)
SMALL = Profile(is_small=True, prompt_budget=700, history_budget=600, result_characters=2_500, live_factor=2)
