# SPDX-License-Identifier: GPL-2.0 OR MIT
# make install [PREFIX=/usr/local] [DESTDIR=]   the programs, the library and their files
# make install-dkms [DESTDIR=]                  the modules' source, for DKMS
# make deb                                      both as Debian packages, in build/deb

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
PACKAGING := tools/packaging
DKMS_SOURCE = /usr/src/acctopo-$(VERSION)

# $(call put,FILES,FOLDER) copies; $(call fill,TEMPLATE,FOLDER) also fills in @NAME@.
put = install -D -m 644 -t '$(DESTDIR)$(2)' $(1)
fill = sed -e 's|@VERSION@|$(VERSION)|g' -e 's|@PREFIX@|$(PREFIX)|g' -e 's|@LIBDIR@|$(LIBDIR)|g' \
	$(PACKAGING)/$(1).in | install -D -m 644 /dev/stdin '$(DESTDIR)$(2)/$(1)'

$(BUILD)/man/acctopo.1: $(BUILD)/bin/acctopo $(BUILD)/bin/acctopo-plan $(wildcard $(PACKAGING)/man.*)
	@echo '  MAN  $(@D)'
	@$(PACKAGING)/man.sh $(BUILD)/bin $(@D)

.PHONY: install install-dkms deb
install: tools $(BUILD)/man/acctopo.1
	install -D -t '$(DESTDIR)$(PREFIX)/bin' $(BUILD)/bin/acctopo $(BUILD)/bin/acctopo-plan
	install -D $(PACKAGING)/refresh.sh '$(DESTDIR)$(PREFIX)/libexec/acctopo/refresh'
	$(call put,$(BUILD)/lib/$(SONAME),$(LIBDIR))
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libacctopo.so'
	$(call put,uapi/acctopo.h tools/lib/libacctopo.h,$(PREFIX)/include)
	$(call fill,libacctopo.pc,$(LIBDIR)/pkgconfig)
	$(call put,$(BUILD)/man/*.1,$(PREFIX)/share/man/man1)
	install -D -m 644 $(PACKAGING)/completion.bash \
		'$(DESTDIR)$(PREFIX)/share/bash-completion/completions/acctopo'
	$(call put,$(PACKAGING)/60-acctopo.rules,$(PREFIX)/lib/udev/rules.d)
	install -D -m 644 $(PACKAGING)/sysusers.conf '$(DESTDIR)$(PREFIX)/lib/sysusers.d/acctopo.conf'
	$(call fill,acctopo.service,$(PREFIX)/lib/systemd/system)
	$(call put,$(PACKAGING)/acctopo.timer,$(PREFIX)/lib/systemd/system)
	$(call put,$(PACKAGING)/alerts.yml,$(PREFIX)/share/acctopo)
	$(call put,$(wildcard README.md docs/*.md),$(PREFIX)/share/doc/acctopo)

install-dkms:
	find Kbuild kmod uapi -type f \( -name Kbuild -o -name '*.[ch]' \) ! -name '*.mod.c' \
		-exec sh -c 'for f; do install -D -m 644 "$$f" "$$0/$$f" || exit; done' \
		'$(DESTDIR)$(DKMS_SOURCE)' {} +
	install $(PACKAGING)/keep-symbols.sh '$(DESTDIR)$(DKMS_SOURCE)'
	$(call fill,dkms.conf,$(DKMS_SOURCE))
	$(call fill,driver.mk,/usr/share/acctopo)

deb: tools $(BUILD)/man/acctopo.1
	@$(NEED) dpkg-dev binutils
	@MAKE='$(MAKE)' $(PACKAGING)/deb.sh $(VERSION) $(BUILD)/deb
