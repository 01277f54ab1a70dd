export default { mapper: (batch) => batch };
