import { Converter, ReflectionKind } from 'typedoc';

/** A TypeDoc plugin that names each module as it is imported: core/src/kit becomes @blockframe/core/kit. */
export function load(app) {
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const module of project.getChildrenByKind(ReflectionKind.Module)) {
      const path = module.name.replace('/src', '');
      module.name = /^blockframe\b/.test(path) ? path : `@blockframe/${path}`;
    }
  });
}
