"""The skin's linear part in pyPBD, as XPBD distance constraints, for bench/skin.py.

A particle's position is its vertex's offset, so that springs and ties have no length at rest. Each tie ends on a fixed
particle, which is moved to apply the load. pyPBD has no damping; a dashpot is the same as one more spring, to where the
vertex would be if it kept pace with the bone, and goes into that tie. Moving these particles is not timed.
"""

import math
import os
from itertools import pairwise, product

import numpy as np

os.environ["OMP_NUM_THREADS"] = "1"

GRAVITY = np.array([0.0, -9.81, 0.0])  # pyPBD's own, which the ties take off again
MOST_SUBSTEPS = 400
LENIENCE = 1.1  # an error within a tenth of ours counts as equal


class Peer:
    def __init__(self, face, poses, frame_s):
        import pypbd

        self._pbd, self._face, self._poses, self._frame_s = pypbd, face, poses, frame_s
        self._simulation, self._errors = pypbd.Simulation.getCurrent(), {}
        self._simulation.initDefault()
        self._model, self._stepper = self._simulation.getModel(), self._simulation.getTimeStep()
        springs, masses = face.mesh.springs, face.mesh.masses
        self._particles, self._count = self._model.getParticles(), len(masses.rest)
        for index, mass in enumerate(np.r_[1 / masses.inverse_mass, np.zeros(self._count)]):
            self._particles.addVertex(np.zeros(3))
            self._particles.setMass(index, mass)
        for index in range(self._count):
            self._model.addDistanceConstraint_XPBD(index, self._count + index, 1.0)
        for (a, b), stiffness in zip(springs.ends.tolist(), springs.stiffness, strict=True):
            self._model.addDistanceConstraint_XPBD(a, b, stiffness)

    def fastest(self, error_of, most_error, time_of):
        """The time and a description of the quickest settings that are accurate enough, or None."""
        found = []
        for order, iterations in product((1, 2), (1, 2, 4)):
            substeps, last_error = 1, math.inf
            while substeps <= MOST_SUBSTEPS:
                settings = (substeps, iterations, order)
                taken = time_of(self._whole_frame(*settings))
                if found and taken > min(found)[0]:
                    break
                if settings not in self._errors:
                    self._errors[settings] = error_of(self._motion(*settings))
                if (error := self._errors[settings]) <= LENIENCE * most_error:
                    text = f"pyPBD, {substeps} substeps x {iterations}, velocities of order {order}, {error:.4f} mm"
                    found.append((taken, text))
                # Its error falls no faster than its substep does, so no count below `needed` can serve.
                needed = math.ceil(substeps * error / most_error)
                is_too_slow = found and taken * needed / (substeps + 1) > min(found)[0]
                if error <= LENIENCE * most_error or error >= last_error or is_too_slow:
                    break
                substeps, last_error = min(needed, 4 * substeps), error
        return min(found, default=None)

    def _configure(self, seconds, substeps, iterations, order):
        controller = self._pbd.TimeStepController
        self._pbd.TimeManager.getCurrent().setTimeStepSize(seconds)
        self._stepper.setValueUInt(controller.NUM_SUB_STEPS, substeps)
        self._stepper.setValueUInt(controller.MAX_ITERATIONS, iterations)
        self._stepper.setValueUInt(controller.MAX_ITERATIONS_V, 0)
        self._stepper.setValueInt(controller.VELOCITY_UPDATE_METHOD, order - 1)

    def _whole_frame(self, substeps, iterations, order):
        """For timing: pyPBD's own loop over the substeps, with no Python in it."""
        self._configure(self._frame_s, substeps, iterations, order)
        return lambda _: self._stepper.step(self._model)

    def _motion(self, substeps, iterations, order):
        face, masses, substep_s = self._face, self._face.mesh.masses, self._frame_s / substeps
        self._model.reset()
        face.reset()
        self._configure(substep_s, 1, iterations, order)
        hold, drag = masses.hold[:, None], masses.damping[:, None] / substep_s
        constraints = self._model.getConstraints()
        for index, stiffness in enumerate((hold + drag)[:, 0] / masses.inverse_mass):
            constraints[index].stiffness = stiffness
        skin, rest = np.asarray(self._particles.getVertices())[: self._count], np.c_[masses.rest, np.ones(self._count)]
        frames = []
        for pose in self._poses:
            travel, goal = face.loads(pose)
            path, _ = face.swing_jaw(goal, self._frame_s, substeps)
            bones = masses.jaw_share[:, None] * (rest @ path.swapaxes(1, 2))
            for before, after in pairwise(bones):
                ties = (hold * (after + travel) + drag * (skin + after - before) - GRAVITY) / (hold + drag)
                for index, tie in enumerate(ties, self._count):
                    self._particles.setPosition(index, tie)
                self._stepper.step(self._model)
            frames.append(skin.copy())
        return np.array(frames)
