"""Erase one number. Whoever makes the xor of the rest 0 loses, so such moves are left out."""
# Source: LeetCode 810 Chalkboard XOR Game
from functools import reduce
from operator import xor

def valid(nums):
    return reduce(xor, nums, 0) != 0

def moves(nums):
    for i in range(len(nums)):
        rest = nums[:i] + nums[i + 1:]
        if reduce(xor, rest, 0) != 0:
            yield rest
