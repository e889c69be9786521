import { InputError } from '../../errors.ts';

/** Imports a package that only one provider needs, and that mihenk therefore does not install. */
export async function optionalPackage<Module>(
  what: string,
  install: string,
  load: () => Promise<Module>,
): Promise<Module> {
  try {
    return await load();
  } catch (error) {
    if (!/MODULE_NOT_FOUND/.test(Object(error).code)) throw error;
    throw new InputError(`${what} needs a package that is not installed. Run: npm install ${install}`);
  }
}
