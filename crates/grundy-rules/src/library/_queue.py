"""`queue` for rule files, which have one thread, and so can never wait."""

from collections import deque
from heapq import heappop, heappush


class Queue:
    def __init__(self, maxsize=0):
        self.maxsize, self.queue = maxsize, self._container()

    def _container(self):
        return deque()

    def _put(self, item):
        self.queue.append(item)

    def _get(self):
        return self.queue.popleft()

    def qsize(self):
        return len(self.queue)

    def empty(self):
        return not self.queue

    def full(self):
        return 0 < self.maxsize <= len(self.queue)

    def put(self, item, block=True, timeout=None):
        if self.full():
            _refuse("this queue is full", None)
        self._put(item)

    def get(self, block=True, timeout=None):
        if self.empty():
            _refuse("this queue is empty", "test `empty()` first")
        return self._get()

    put_nowait, get_nowait = put, get


class LifoQueue(Queue):
    def _container(self):
        return []

    def _get(self):
        return self.queue.pop()


class PriorityQueue(Queue):
    def _container(self):
        return []

    def _put(self, item):
        heappush(self.queue, item)

    def _get(self):
        return heappop(self.queue)
