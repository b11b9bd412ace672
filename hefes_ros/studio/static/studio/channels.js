// The face's channels, with each left and right pair also under its common name.

export class Channels {
  #byName = new Map();
  groups = []; // a pair or a single channel: {name, description, region, lowest, highest, members}

  constructor(list) {
    this.list = list;
    const names = new Set(list.map(({ name }) => name));
    for (const channel of list) {
      this.#byName.set(channel.name.toLowerCase(), { ...channel, members: [channel.name] });
      const both = channel.name.slice(0, -1);
      // AU30's sides are opposite directions, and no pair.
      const isPaired = /^AU\d+[LR]$/.test(channel.name) && both !== "AU30" && names.has(`${both}L`);
      if (!isPaired) {
        this.groups.push(this.get(channel.name));
      } else if (channel.name.endsWith("L")) {
        const description = channel.description.replace(/, left$/, "");
        this.groups.push({ ...channel, name: both, description, members: [`${both}L`, `${both}R`] });
        this.#byName.set(both.toLowerCase(), this.groups.at(-1));
      }
    }
  }

  // The other spellings that a file may use, such as AU45 and AU51, all run 0..1.
  get(name) {
    const folded = name.toLowerCase().replace(/^au0+/, "au");
    return this.#byName.get(folded) ?? { name, description: "", lowest: 0, highest: 1, members: [] };
  }

  // As FACS notation, which `hefes send` takes.
  notation(pose) {
    const terms = this.groups.flatMap(({ name, members }) => {
      const values = members.map((member) => Number((pose[member] ?? 0).toFixed(2)));
      return values[0] === values.at(-1) ? [[name, values[0]]] : members.map((member, side) => [member, values[side]]);
    });
    return terms.filter(([, value]) => value).map(([name, value]) => `${name}=${value}`).join(" + ");
  }
}
