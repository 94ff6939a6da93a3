type Paged<Item> = { items: Item[]; next: string | null };

/** The items of every page. The next is read only when its first item is wanted. */
export async function* itemsOf<Item>(
  read: (after?: string) => Paged<Item> | Promise<Paged<Item>>,
): AsyncGenerator<Item> {
  for (let after: string | null | undefined; after !== null; ) {
    const { items, next }: Paged<Item> = await read(after);
    yield* items;
    after = next;
  }
}
