"""From affect points to motion requests, directly or through an expressive profile."""

from collections import OrderedDict
from collections.abc import Sequence

import numpy as np

from hefes_ros.animation.arbiter import MAX_SOURCES
from hefes_ros.animation.request import Request
from hefes_ros.morphing.profile import Course, Profile, Temperament
from hefes_ros.morphing.space import EmotionalSpace


class Mood:
    def __init__(self) -> None:
        self._courses: OrderedDict[str, tuple[float, Course]] = OrderedDict()

    def configure(self, space: EmotionalSpace, profile: Profile | None = None) -> None:
        self._space = space
        self._temperament = Temperament(profile, space) if profile else None
        self._facial = np.flatnonzero(space.channels.facial)
        self._names = [space.channels.names[index] for index in self._facial]

    def request(self, affect: Sequence[float], source: str = "", now: float = 0.0) -> Request:
        """The targets for a point. Under a profile, and with a source, they are the way there from its last point."""
        point = (affect[0], affect[1], affect[2] if len(affect) > 2 else None)
        if not (self._temperament and source):
            return Request(source, names=self._names, values=self._space.pose(*point)[self._facial], affect=affect)
        began, last = self._courses.get(source, (now, None))
        course = self._temperament.course(last.activations(max(now - began, 0.0)) if last else {}, point)
        self._courses[source] = (now, course)
        self._courses.move_to_end(source)
        if len(self._courses) > MAX_SOURCES:
            self._courses.popitem(last=False)
        times, poses = course.keyframes()
        values = poses[:, self._facial].ravel()
        return Request(source, names=self._names, values=values, times=times, affect=affect)

    def forget(self, source: str) -> None:
        """Its request has ended, so its next course starts from neutral."""
        self._courses.pop(source, None)
