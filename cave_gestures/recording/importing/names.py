"""What skeletons, rigs, marker sets and headsets call the parts of a body."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

SIDES = ("left", "right")
LONGEST_LABEL = 120

# The names of each landmark, the best first. Those in one group are markers around it, and are averaged.
PAIRED = {
    "hand": "hand, palm, handcenter, controller, handcontroller, controllerhand, touch, grip, wand, handin handout, "
    "fin hm2, wrist, wristin wristout, wra wrb, usp rsp, wr wri wrs",
    "elbow": "elbow, elbowin elbowout, elb, hle hme, forearm, lowerarm, lowarm, farm, radius",
    # Where a rig has an arm or an upper arm, that starts at the shoulder, and its shoulder is the collar bone.
    "shoulder": "shouldertop, sho, acromion, caj, upperarm, uparm, uarm, arm, humerus, shldr, shoulder",
    "hip": "hip, upleg, upperleg, asi psi, waistfront waistback, thigh",
    "ankle": "ankle, ankleout, ank, heel hee, foot",
    "toe": "toe, toebase, toes, toetip, footindex, bigtoe, ball, foot",
    "ear": "ear",
    "temple": "fhd bhd, head",
}
SINGLE = {
    "head": "head, hmd, headset, centereye, centreeye, camera, maincamera, glasses",
    "nose": "nose",
    "crown": "headfront headside headtop headback",
    "hips": "hips, pelvis, spinebase, hipcenter, hipcentre, midhip, hip",
}
# Words that say nothing of which part is meant, and words for what is not a position.
PADDING = re.compile(
    "pos|positions?|loc|location|translation|coord|coordinates?|point|joints?|jointtype|type|id|landmarks?|lm|keypoint|"
    "kp|pose|marker|bone|anchor|world|global|local|space|xr|ovr|vr|mixamorig"
)
OTHER_QUANTITY = re.compile(
    r"\b(rot|rotation|ori|orient|orientation|quat|quaternion|q|euler|angles?|angular|vel|velocity|speed|acc|accel|"
    r"acceleration|gyro|force|forward|dir|direction|scale|colou?r|pixel|screen|2 d|error|residual|deg|rad)\b"
)
_GLUED = re.compile(r"^(mixamorig\d*|jointtype|joint|landmark|keypoint|position|pos|j(?=\d))|(position|pos|anchor)$")


class Name(NamedTuple):
    """`body` is whose it is, if the label says. `part` is as the tables above spell it, or a landmark's number."""

    body: str
    side: str
    part: str

    @property
    def is_number(self) -> bool:
        return self.part.isdecimal()


def _groups(names: str) -> list[list[str]]:
    return [group.split() for group in names.split(",")]


def _spellings() -> Iterator[tuple[str, tuple[str, str]]]:
    for part in (part for names in PAIRED.values() for group in _groups(names) for part in group):
        for side, mark in zip(SIDES * 2, (*SIDES, "l", "r"), strict=True):
            yield from ((spelling, (side, part)) for spelling in (mark + part, part + mark))
    yield from ((part, ("", part)) for names in SINGLE.values() for group in _groups(names) for part in group)


_KNOWN = dict(_spellings())
# Only a whole label can be one of these. A hand of no side is the right one.
_WHOLE = {part: ("right", part) for part in ("hand", "palm", "wrist", "controller", "wand")}
_WHOLE |= {side: (side, "hand") for side in SIDES}


def words_of(label: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|3[dD](?![a-z])", " ", label[:LONGEST_LABEL])
    return re.findall(r"[^\W\d_]+|\d+", spaced.lower())


def is_blank(label: str) -> bool:
    """Whether it names no part, as "Position" does."""
    return not _GLUED.sub("", "".join(word for word in words_of(label) if not PADDING.fullmatch(word)))


@lru_cache(4096)
def name_of(label: str) -> Name | None:
    """Understands right_hand, HandRight, RHand, Ann:RWRA, Skeleton1_RHand, mixamorig:RightArm and landmark_16 alike."""
    owner, _, own = label.rpartition(":")
    words = words_of(own)
    if OTHER_QUANTITY.search(" ".join(words)):
        return None
    words = [word for word in words if not PADDING.fullmatch(word)]
    whole = _GLUED.sub("", "".join(words))
    if re.fullmatch("[0-9]{1,3}", whole):
        return Name(owner.strip(), "", str(int(whole)))
    if found := _KNOWN.get(whole) or _WHOLE.get(whole):
        return Name(owner.strip(), *found)
    for start in range(1, len(words)):
        if found := _KNOWN.get("".join(words[start:])):
            return Name(owner.strip() or " ".join(words[:start]), *found)
    return None


def is_hand(name: Name | None) -> bool:
    return name is not None and any(name.part in group for group in _groups(PAIRED["hand"]))


def landmarks_among(present: Collection[tuple[str, str]]) -> dict[str, list[tuple[str, str]]]:
    """For each landmark that can be had, the sides and parts whose mean it is."""
    found = {}
    tables = [(f"{side}_{landmark}", side, names) for side in SIDES for landmark, names in PAIRED.items()]
    for landmark, side, names in [*tables, *((landmark, "", names) for landmark, names in SINGLE.items())]:
        groups = ([(side, part) for part in group if (side, part) in present] for group in _groups(names))
        if best := next(filter(None, groups), None):
            found[landmark] = best
    for landmark, pair in (
        ("hips", "hip"),
        ("ears", "ear"),
        ("temples", "temple"),
        ("ankles", "ankle"),
        ("toes", "toe"),
    ):
        if all(sides := [found.pop(f"{side}_{pair}", []) for side in SIDES]):
            found.setdefault(landmark, sides[0] + sides[1])
    heads = [
        found.get("head"),
        found.pop("temples", None),
        found.pop("crown", None),
        found.get("nose"),
        found.get("ears"),
    ]
    return found | ({"head": head} if (head := next(filter(None, heads), None)) else {})


# Skeletons whose joints go by number, from 0. A dash is a joint that is of no use here.
NUMBERED = {
    "MediaPipe": "nose - - - - - - lear rear - - lshoulder rshoulder lelbow relbow lwrist rwrist - - - - - - "
    "lhip rhip - - lankle rankle - - ltoe rtoe",
    "Kinect v2": "hips - - head lshoulder lelbow - lhand rshoulder relbow - rhand - - lankle ltoe - - "
    "rankle rtoe - - - - -",
    "Kinect v1": "hips - - head lshoulder lelbow - lhand rshoulder relbow - rhand - - lankle ltoe - - rankle rtoe",
    "UTD-MHAD": "head - - hips lshoulder lelbow - lhand rshoulder relbow - rhand - - lankle ltoe - - rankle rtoe",
    "Azure Kinect": "hips - - - - lshoulder lelbow - lhand - - - rshoulder relbow - rhand - - - - lankle ltoe - - "
    "rankle rtoe head nose - lear - rear",
    "COCO": "nose - - lear rear lshoulder rshoulder lelbow relbow lwrist rwrist lhip rhip - - lankle rankle",
}
